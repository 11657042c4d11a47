:- use_module(library(portray_text)).
