# Tcl's own ways of waiting and leaving would freeze or cut short the frame, so these put them on the movie's clock.
namespace eval ::troupe {
    # Pending `after` scripts: id -> {run script}.
    variable timers {}
    variable lastTimer 0
    variable written

    proc StartTimer {milliseconds script} {
        variable timers
        variable lastTimer
        set id after#[incr lastTimer]
        set run [Later [expr {max($milliseconds, 0) / 1000.0}] [list ::troupe::FireTimer $id] $script]
        dict set timers $id [list $run $script]
        return $id
    }

    proc FireTimer {id} {
        variable timers
        set script [lindex [dict get $timers $id] 1]
        dict unset timers $id
        uplevel #0 $script
    }

    proc CancelTimer {idOrScript} {
        variable timers
        set id $idOrScript
        if {![string match after#* $id]} {
            dict for {each timer} $timers { if {[lindex $timer 1] eq $idOrScript} { set id $each } }
        }
        if {![dict exists $timers $id]} return
        Cancel [lindex [dict get $timers $id] 0]
        dict unset timers $id
        return
    }

    proc DescribeTimers {args} {
        variable timers
        if {$args eq {}} { return [lreverse [dict keys $timers]] }
        if {![dict exists $timers $args]} {
            return -level 2 -code error -errorcode {TCL LOOKUP EVENT} "event \"$args\" doesn't exist"
        }
        list [lindex [dict get $timers $args] 1] timer
    }

    proc NoteWrite {id args} {
        variable written
        set written($id) 1
    }
}

::troupe::Replace after {option args} {
    switch -- $option {
        cancel { return [::troupe::CancelTimer [concat {*}$args]] }
        info { return [::troupe::DescribeTimers {*}$args] }
        idle { return [::troupe::StartTimer 0 [concat {*}$args]] }
    }
    if {![string is entier -strict $option]} {
        return -code error -errorcode {TCL LOOKUP INDEX argument} \
            "bad argument \"$option\": must be cancel, idle, info, or an integer"
    }
    if {$args eq {}} { tailcall Wait [expr {max($option, 0) / 1000.0}] }
    ::troupe::StartTimer $option [concat {*}$args]
}

::troupe::Replace vwait {name} {
    set id [incr ::troupe::lastTimer]
    set trace [list variable $name {write unset} [list ::troupe::NoteWrite $id]]
    uplevel #0 [list trace add {*}$trace]
    while {![info exists ::troupe::written($id)]} { Wait 0 }
    unset ::troupe::written($id)
    uplevel #0 [list trace remove {*}$trace]
}

::troupe::Replace exit {{status 0}} {
    if {![string is integer -strict $status]} {
        return -code error -errorcode {TCL VALUE NUMBER} "expected integer but got \"$status\""
    }
    ::troupe::Exit $status
}

# An interpreter inherits its parent's time limit, but not the handler that keeps moving it on.
if {![interp issafe]} {
    trace add execution interp leave [list apply {{command code result operation} {
        if {$code == 0 && [string match cr* [lindex $command 1]]} { interp limit $result time -seconds {} }
    }}]
}
