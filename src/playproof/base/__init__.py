"""What every game needs and no game owns: errors, files, text tables and worker processes."""
