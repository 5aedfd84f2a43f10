"""From a label table or a folder of folders to what it says of each video."""
