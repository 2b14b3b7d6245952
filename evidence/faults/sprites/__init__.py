"""A sprite engine with an atlas and a batcher, on moderngl and on WebGL1. Only its pixels can be judged."""
