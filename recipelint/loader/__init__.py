"""What glibc's dynamic loader would do, worked out over the model."""
