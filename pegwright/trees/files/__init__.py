"""Tree files. XML and YAML are two spellings of one model, `Element`."""
