"""Array forms of trained models, shared by the stages, and the code that fits them."""
