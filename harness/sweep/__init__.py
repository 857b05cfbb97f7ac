"""Models by scenarios by seeds by epochs, on one machine or on a Ray cluster."""
