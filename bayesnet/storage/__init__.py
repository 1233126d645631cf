"""Results on disk: the netCDF file, spreadsheets and GraphML."""

from bayesnet.storage.atomic import check_writable
from bayesnet.storage.graphs import to_networkx, write_graphml
from bayesnet.storage.netcdf import load, save
from bayesnet.storage.spreadsheets import write_csv, write_excel, write_table

__all__ = [
    "check_writable",
    "load",
    "save",
    "to_networkx",
    "write_csv",
    "write_excel",
    "write_graphml",
    "write_table",
]
