# Starting hosts, bots and bare clients on loopback. Whatever is still running ends with the test file.
source [file join [file dirname [info script]] common.tcl]
set env(XDG_DATA_HOME) $scratch/data
set running {}
set hostProcesses {}

# Starts a program in the background, and gives a channel to its standard input and output.
proc launch {errors args} {
    set pipe [open |[list {*}$args 2>> $errors] r+]
    fconfigure $pipe -encoding utf-8 -buffering line -blocking 0
    lappend ::running $pipe
    return $pipe
}

proc childrenOf {process} {
    expr {[catch {readFile /proc/$process/task/$process/children} children] ? "" : [string trim $children]}
}

proc hasEnded {process} {
    expr {[catch {readFile /proc/$process/status} status] || [regexp {State:\sZ.*Threads:\s1\n} $status]}
}

# Ends it, and gives its exit status or the signal's name. A killed host's world outlives it for a moment, in which it
# could still write to its files, so that is waited for too.
proc halt {pipe {signal TERM}} {
    set ::running [lsearch -all -inline -not -exact $::running $pipe]
    set world [expr {[dict exists $::hostProcesses [pid $pipe]] ? [childrenOf [pid $pipe]] : ""}]
    dict unset ::hostProcesses [pid $pipe]
    if {$signal ne ""} { catch {exec sh -c "kill -$signal [pid $pipe]"} }
    fconfigure $pipe -blocking 1
    set status [expr {[catch {close $pipe}] ? [lindex $::errorCode 2] : 0}]
    foreach process $world { waitFor {[hasEnded $process]} }
    return $status
}

proc whileStopped {process script} {
    exec sh -c "kill -STOP $process"
    try { uplevel 1 $script } finally { exec sh -c "kill -CONT $process" }
}

proc haltAll {} { foreach pipe $::running { halt $pipe KILL } }

rename finish finishAlone
proc finish {} { haltAll; finishAlone }

# The next line that matches, or "timed out" or "ended".
proc await {pipe {pattern *} {seconds 90}} {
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
    dict set ::hostProcesses [pid $pipe] {}
    if {![regexp {^listening on ((\S+:(\d+)/)(?:#token=(\w+))?)$} [await $pipe "listening on *"] -> url base port token]} {
        error "the host did not start: [readFile $errors]"
    }
    regexp {admin link.* is (\S+)} [readFile $errors] -> admin
    dict create pipe $pipe url $url admin $admin base $base port $port token $token errors $errors
}

# The id of the process that runs a host's world, which is its one child.
proc worldProcess {host} { childrenOf [pid [dict get $host pipe]] }

proc hostScript {script args} { startHost [writeFile world[incr ::worlds].tcl $script] {*}$args }

# Runs a bot to its end, and gives its {status stdout stderr}.
proc bot {url script args} { outcome timeout 120 $::build/troupe join $url --bot [writeFile bot.tcl $script] {*}$args }

proc startBot {url script args} {
    launch $::scratch/bots.err $::build/troupe join $url --bot [writeFile bot[incr ::bots].tcl $script] {*}$args
}
