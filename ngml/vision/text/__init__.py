"""Photo OCR: detection, segmentation, recognition and correction, and their training."""
