"""The experiments of the TREPAN and NofM papers, rerun: `make papers`."""
