"""A protein-coding task, built from the genome of E. coli K-12 MG1655."""

import gzip
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from nbrulex.datasets.source import Labelled, Source

ASSEMBLY = "GCF_000005845.2_ASM584v2"
NCBI = f"https://ftp.ncbi.nlm.nih.gov/genomes/all/GCF/000/005/845/{ASSEMBLY}"
GENOME = Source("ecoli_genome", f"{NCBI}/{ASSEMBLY}_genomic.fna.gz")
ANNOTATION = Source("ecoli_genome", f"{NCBI}/{ASSEMBLY}_genomic.gff.gz")

GENOME_LENGTH = 4_641_652
FEWEST_GENES = 4_000  # The exact number moves a little whenever NCBI revises the annotation.
ROWS = 20_000
WINDOW = 75
CODONS = ["".join(bases) for bases in product("ACGT", repeat=3)]
COMPLEMENT = str.maketrans("ACGT", "TGCA")


def load_coding() -> Labelled:
    """Which codons a stretch of a gene holds, and whether it was read in the frame that codes.

    The TREPAN paper's protein-coding data are not available, so this is a different set of the
    same shape. Each row is 75 bases of a gene in NCBI RefSeq NC_000913.3. Half of the rows are read
    in the gene's own frame, and half in one of the other five. The same files give the same rows.

    Returns
    -------
    X : DataFrame
        20,000 rows, with a Boolean column for each of the 64 codons.
    y : Series
        ``coding`` or ``non-coding``.

    Examples
    --------
    >>> X, y = load_coding()
    >>> X.shape, list(X.columns[:3]), y[1]
    ((20000, 64), ['AAA', 'AAC', 'AAG'], 'coding')
    """
    genome = GENOME.read(_parse_genome)
    genes = [_on_strand(genome[span], forward) for span, forward in ANNOTATION.read(_parse_genes)]
    genes = [gene for gene in genes if len(gene) % 3 == 0 and len(gene) > WINDOW + 12]
    rng = np.random.default_rng(0)
    labels = ["non-coding", "coding"] * (ROWS // 2)
    windows = [_draw_codons(genes, label == "coding", rng) for label in labels]
    X = pd.DataFrame({codon: [codon in window for window in windows] for codon in CODONS})
    return X, pd.Series(labels, name="frame")


def _draw_codons(genes: list[str], in_frame: bool, rng: np.random.Generator) -> set[str]:
    """The codons of one random window. Frames 0 to 2 read forward, and 3 to 5 backward."""
    gene = genes[rng.integers(len(genes))]
    strand, shift = divmod(0 if in_frame else int(rng.integers(1, 6)), 3)
    # The last two codons are out of reach, so that a shifted window never holds the gene's stop.
    first_codon = int(rng.integers((len(gene) - WINDOW) // 3 - 2))
    start = 3 * first_codon + shift
    window = _on_strand(gene[start : start + WINDOW], forward=strand == 0)
    return {window[at : at + 3] for at in range(0, WINDOW, 3)}


def _on_strand(bases: str, forward: bool) -> str:
    return bases if forward else bases.translate(COMPLEMENT)[::-1]


def _parse_genome(path: Path) -> str:
    _title, *lines = gzip.decompress(path.read_bytes()).decode("ascii").splitlines()
    genome = "".join(lines)
    if len(genome) != GENOME_LENGTH:
        raise ValueError(f"it should have {GENOME_LENGTH:,} bases, but has {len(genome):,}")
    return genome


def _parse_genes(path: Path) -> list[tuple[slice, bool]]:
    """Where each coding sequence lies, and whether on the forward strand. GFF counts from 1."""
    names = ["kind", "first", "last", "strand"]
    features = pd.read_csv(path, sep="\t", comment="#", usecols=[2, 3, 4, 6], names=names)
    genes = [
        (slice(first - 1, last), strand == "+")
        for kind, first, last, strand in features.to_numpy()
        if kind == "CDS"
    ]
    if len(genes) < FEWEST_GENES:
        raise ValueError(f"it should list at least {FEWEST_GENES:,} genes, but has {len(genes):,}")
    return genes
