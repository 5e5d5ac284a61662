"""The geometry of a fit: projector checks, 3D frames, collinearity and remedies."""
