"""Running a sheet's code in a kernel, with or without a sandbox."""
