# A misspelt command suggests the nearest, and errors in Tcl's own callbacks are reported like any other.
::troupe::Replace unknown {args} {
    set name [lindex $args 0]
    if {[auto_load $name [uplevel 1 {::namespace current}]]} { tailcall {*}$args }

    set message "invalid command name \"$name\""
    set nearest [::troupe::Nearest $name [lsort [uplevel 1 {::info commands}]]]
    if {$nearest ne ""} { append message "; did you mean $nearest?" }
    return -code error -errorcode [list TCL LOOKUP COMMAND $name] $message
}

interp bgerror {} [list apply {{message options} {
    # `exit` unwinds as an error does, and is none.
    if {[lrange [dict get $options -errorcode] 0 1] ne {TCL CANCEL}} { ::troupe::Fault $message $options {} }
}}]
