# Starting hosts, bots and bare clients on loopback. Whatever is still running ends with the test file.
source [file join [file dirname [info script]] common.tcl]
set env(XDG_DATA_HOME) $scratch/data
set running {}

# Starts a program in the background, and gives a channel to its standard input and output.
proc launch {errors args} {
    set pipe [open |[list {*}$args 2>> $errors] r+]
    fconfigure $pipe -encoding utf-8 -buffering line -blocking 0
    lappend ::running $pipe
    return $pipe
}

# Ends it, and gives its exit status or the signal's name.
proc halt {pipe {signal TERM}} {
    set ::running [lsearch -all -inline -not -exact $::running $pipe]
    if {$signal ne ""} { catch {exec sh -c "kill -$signal [pid $pipe]"} }
    fconfigure $pipe -blocking 1
    expr {[catch {close $pipe}] ? [lindex $::errorCode 2] : 0}
}

proc whileStopped {process script} {
    exec sh -c "kill -STOP $process"
    try { uplevel 1 $script } finally { exec sh -c "kill -CONT $process" }
}

proc haltAll {} { foreach pipe $::running { halt $pipe KILL } }

rename finish finishAlone
proc finish {} { haltAll; finishAlone }

# The next line that matches, or "timed out" or "ended".
proc await {pipe {pattern *} {seconds 30}} {
    for {set deadline [expr {[clock milliseconds] + $seconds * 1000}]} {[clock milliseconds] < $deadline} {} {
        if {[gets $pipe line] >= 0} {
            if {[string match $pattern $line]} { return $line }
        } elseif {[eof $pipe]} {
            return ended
        } else {
            after 5
        }
    }
    return "timed out"
}

# A dict of its `pipe`, `url` (the invitation), `admin` (link), `base`, `port`, `token` and `errors` (a file).
# Without --data, its data is in a new file.
proc startHost {path args} {
    set errors [writeFile $::scratch/host[incr ::hosts].err ""]
    if {"--data" ni $args} { set args [list --data $::scratch/host$::hosts.world {*}$args] }
    set pipe [launch $errors $::build/troupe host $path --listen 127.0.0.1:0 {*}$args]
    if {![regexp {^listening on ((\S+:(\d+)/)(?:#token=(\w+))?)$} [await $pipe "listening on *"] -> url base port token]} {
        error "the host did not start: [readFile $errors]"
    }
    regexp {admin link.* is (\S+)} [readFile $errors] -> admin
    dict create pipe $pipe url $url admin $admin base $base port $port token $token errors $errors
}

# The id of the process that runs a host's world, which is its one child.
proc worldProcess {host} {
    set parent [pid [dict get $host pipe]]
    string trim [readFile /proc/$parent/task/$parent/children]
}

proc hostScript {script args} { startHost [writeFile world[incr ::worlds].tcl $script] {*}$args }

# Runs a bot to its end, and gives its {status stdout stderr}.
proc bot {url script args} { outcome timeout 60 $::build/troupe join $url --bot [writeFile bot.tcl $script] {*}$args }

proc startBot {url script args} {
    launch $::scratch/bots.err $::build/troupe join $url --bot [writeFile bot[incr ::bots].tcl $script] {*}$args
}
