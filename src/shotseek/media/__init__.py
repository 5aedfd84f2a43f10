"""Reading and writing video and pictures. The only importer of codecs."""
