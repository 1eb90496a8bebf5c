"""Fine-tuning for Whyso. `whyso train` writes a job file, starts this package on it, and reads its events."""
