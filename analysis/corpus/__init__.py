"""What the profile, L1 identification and error detection share."""
