//! What SWI-Prolog has and Hornbook leaves out on purpose, so that a message can say so.

/// A topic, how the names of its libraries start, and how the names of its predicates start.
const LEFT_OUT: &[(&str, &[&str], &[&str])] = &[
    (
        "threads",
        &["thread_pool", "threadutil"],
        &["thread_", "mutex_", "message_queue_", "first_solution"],
    ),
    (
        "foreign code",
        &["shlib", "jpl", "janus", "odbc", "process", "unix"],
        &["load_foreign_", "use_foreign_", "jpl_", "py_", "odbc_"],
    ),
    (
        "networking",
        &["socket", "http/", "ssl", "uri", "url", "www_browser", "pengines"],
        &["tcp_", "udp_", "http_", "www_", "uri_"],
    ),
    (
        "web formats",
        &["sgml", "xpath", "semweb/", "rdf", "json", "yaml"],
        &["json_", "atom_json_", "load_html", "load_xml", "load_structure", "rdf_", "xpath"],
    ),
    ("dicts", &["dicts"], &["dict_", "get_dict", "put_dict", "del_dict", "is_dict"]),
    ("CHR", &["chr"], &["chr_", "find_chr_"]),
    ("graphical interfaces", &["pce", "gui_tracer"], &["pce_", "gtrace", "guitracer"]),
];

pub fn of_library(name: &str) -> Option<&'static str> {
    LEFT_OUT
        .iter()
        .find(|(_, libraries, _)| libraries.iter().any(|start| name.starts_with(start)))
        .map(|topic| topic.0)
}

pub fn of_predicate(name: &str) -> Option<&'static str> {
    LEFT_OUT
        .iter()
        .find(|(_, _, predicates)| predicates.iter().any(|start| name.starts_with(start)))
        .map(|topic| topic.0)
}
