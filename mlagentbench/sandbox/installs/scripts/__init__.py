"""These run in a sandbox, on any Python from 3.7, and import only its standard library."""
