"""The review app: mark written answers, settle flags and answer regrade requests in a browser."""
