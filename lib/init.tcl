# Loaded before every script.
namespace eval ::troupe {
    variable library [file dirname [file normalize [info script]]]

    # Moves one of Tcl's own commands aside, to ::troupe::tcl_NAME, and defines another in its place.
    proc Replace {name parameters body} {
        rename ::$name ::troupe::tcl_$name
        # These would hold up a host, so a restricted script does not keep them.
        if {[interp issafe] && $name in {after vwait}} { rename ::troupe::tcl_$name {} }
        proc ::$name $parameters $body
    }
}

apply {{} {
    foreach part {behaviours clock errors files} {
        source -encoding utf-8 [file join $::troupe::library $part.tcl]
    }
}}
