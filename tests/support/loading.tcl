# What the tests of loading share. They drive load.c, with mock_importer.c as the importer.
source [file join [file dirname [info script]] common.tcl]

foreach name [array names env -regexp {(?i)_proxy$|^TROUPE_.*_(MB|SECONDS)$}] { unset env($name) }
set env(MOCK_IMPORTER_LOG) $scratch/starts
set importer $build/tests/support/mock_importer

# The lines that the driver prints. Words like NAME=value set the environment, and -mode picks what it does.
proc loadAll {args} {
    set settings [lsearch -all -inline -regexp $args {^[A-Za-z_]+=}]
    set words [lsearch -all -inline -not -regexp $args {^[A-Za-z_]+=}]
    set mode show
    if {[lindex $words 0] eq "-mode"} { set words [lassign $words - mode] }
    split [exec timeout 20 env {*}$settings $::build/tests/support/load $::importer $mode {*}$words] \n
}

# Only what became of the side files.
proc sides {args} { lrange [loadAll {*}$args] 1 end }

# The error without the location, which it must name.
proc cause {location args} {
    string map [list "cannot load \"$location\": " ""] [join [loadAll {*}$args $location] \n]
}

proc writeModel {path args} { writeFile $path [join $args \n] }

# The lines of a log since it was last taken.
proc takeLog {path} {
    set lines [expr {[file exists $path] ? [split [string trim [readFile $path]] \n] : ""}]
    file delete $path
    return $lines
}

proc starts {} { llength [takeLog $::scratch/starts] }

proc cacheFiles {} { glob -nocomplain $::scratch/cache/troupe/* }

# A test that begins with an empty cache and empty logs.
proc scenario {name description body result {match exact}} {
    file delete -force {*}[lmap item {cache starts requests cancel} {file join $::scratch $item}]
    check $name $description $body [expr {$match eq "exact" ? [list {*}$result] : $result}] $match
}

# Gives the pipe that keeps it alive, and its URL.
proc startServer {} {
    set pipe [open |[list [info nameofexecutable] $::root/tests/support/http_server.tcl] r+]
    list $pipe http://127.0.0.1:[gets $pipe]
}

# These use the server whose URL is in `site`.
proc publish {path args} { writeModel www/$path {*}$args; return $::site/$path }
proc handle {path script} { writeFile www/$path.do $script; return $::site/$path }
proc redirect {path target} { handle $path "reply \$client 302 moved Location [list $target]" }
proc requests {} { lsort [takeLog requests] }
