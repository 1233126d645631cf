"""Results on disk: the netCDF file, spreadsheets and GraphML."""
