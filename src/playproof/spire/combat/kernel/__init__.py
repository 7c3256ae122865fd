"""Everything that is compiled. Python reaches it only through `requests.serve`."""
