# Files to read are looked for beside the script first. Scripts are read however they were saved.
namespace eval ::troupe {
    # Faults inside Tcl's own packages belong to the line that called them, so Tcl reads those itself.
    variable packageFolders [list [info library] {*}$::auto_path {*}[expr {[interp issafe] ? [tcl::tm::path list] : {}}]]

    proc IsInPackage {path} {
        variable packageFolders
        foreach folder $packageFolders {
            if {[string first $folder/ $path] == 0} { return 1 }
        }
        return 0
    }
}

::troupe::Replace source {args} {
    set path [lindex $args end]
    set options [lrange $args 0 end-1]
    if {$args eq {} || [::troupe::IsInPackage $path]} { tailcall ::troupe::tcl_source {*}$args }
    set path [::troupe::Resolve [file nativename $path]]
    if {$options ni {{} {-encoding utf-8}}} { tailcall ::troupe::tcl_source {*}$options $path }
    tailcall ::troupe::Source $path
}

::troupe::Replace open {path args} {
    if {[lindex $args 0] in {{} r rb} || "RDONLY" in [lindex $args 0]} { set path [::troupe::Resolve $path] }
    tailcall ::troupe::tcl_open $path {*}$args
}
