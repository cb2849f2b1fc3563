"""Sliding-window detection of pedestrians, or of whatever a user has drawn boxes around."""

from ngml.vision.detector.model import Detector
from ngml.vision.detector.precision import average_precision
from ngml.vision.detector.training import train_detector

__all__ = ["Detector", "average_precision", "train_detector"]
