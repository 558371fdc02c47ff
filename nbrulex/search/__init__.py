"""Drawing queries, packing instances into bits, and finding a split."""
