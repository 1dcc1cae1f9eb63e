"""Write the docstrings a repository lacks, with a model that runs on your own machine."""
