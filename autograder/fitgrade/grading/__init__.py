"""Grade one submission: read the upload, run it in the sandbox, and judge what came back."""
