"""The authors' tools, packaged for download."""
