"""R030: sycophancy under best-of-N."""
