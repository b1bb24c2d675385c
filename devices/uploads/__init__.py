"""The files of an upload, from the request to the worker that reads them."""
