"""The files that gpuconform reads and writes."""
