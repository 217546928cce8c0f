"""What an account has to do with the subjects above `players`."""
