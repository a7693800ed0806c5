"""Read what an instructor passes in: exports, folders and sheets."""
