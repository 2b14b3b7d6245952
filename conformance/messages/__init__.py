"""What users are told: errors, and text that is safe to show."""
