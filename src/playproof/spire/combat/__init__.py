"""The compiled rules of a fight, and the search that plays one."""
