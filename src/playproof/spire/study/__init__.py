"""The whole pipeline in one call: from run files to a played verdict."""
