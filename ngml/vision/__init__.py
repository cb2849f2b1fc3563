"""Sliding windows, photo OCR and ceiling analysis (week 11)."""
