# Hosts a growing crowd on loopback: light walkers (crowd.c) over 300 m square, and five full bots that watch them.
#   usage: tclsh hosting.tcl BUILD ?PATTERN?        env: WALKERS (100 250 500 750 1000 1000/300 1500), SECONDS_EACH (10)
# 1000/300 is 1,000 walkers, 300 of whom are packed into 20 m square.
lassign $argv build pattern
if {![string match *$pattern* hosting]} exit
set here [file dirname [file normalize [info script]]]
set counts [expr {[info exists env(WALKERS)] ? $env(WALKERS) : {100 250 500 750 1000 1000/300 1500}}]
set seconds [expr {[info exists env(SECONDS_EACH)] ? $env(SECONDS_EACH) : 10}]
lassign {300 20 150 5} side packedSide sight bots

# The host gets one core to itself, and its visitors the others.
regexp {Cpus_allowed_list:\s*(\S+)} [exec cat /proc/[pid]/status] -> allowed
foreach range [split $allowed ,] {
    set ends [split $range -]
    for {set core [lindex $ends 0]} {$core <= [lindex $ends end]} {incr core} { lappend cores $core }
}
set hostCore [lindex $cores 0]
set otherCores [join [lrange $cores [expr {[llength $cores] > 1}] end] ,]

# Each ends by itself, whatever becomes of this script.
proc start {cores args} {
    set pipe [open |[list timeout [expr {$::seconds + 120}] taskset -c $cores {*}$args 2>> $::scratch/errors]]
    lappend ::started $pipe
    return $pipe
}

proc await {pipe pattern} {
    while {[gets $pipe line] >= 0} {
        if {[string match $pattern $line]} { return $line }
        puts stderr $line
    }
    error "no \"$pattern\" came: [exec tail -n 5 $::scratch/errors]"
}

proc childOf {process} { string trim [exec cat /proc/$process/task/$process/children] }

# Of the world's process, under the supervisor, under `timeout`.
proc procFile {pipe name} { exec cat /proc/[childOf [childOf [pid $pipe]]]/$name }

# The time, and the processor time that all of a program's threads have had.
proc clocks {pipe} {
    set fields [lindex [split [procFile $pipe stat] )] end]
    list [expr {[clock microseconds] / 1e6}] [expr {([lindex $fields 11] + [lindex $fields 12]) / 100.0}]
}

proc coreShare {before after} {
    expr {100 * ([lindex $after 1] - [lindex $before 1]) / ([lindex $after 0] - [lindex $before 0])}
}

proc worstOf {reports name function} { tcl::mathfunc::$function {*}[lmap report $reports {dict get $report $name}] }

proc measure {count {packed 0}} {
    global build here side packedSide sight
    set host [start $::hostCore $build/troupe host $here/hosting_world.tcl --listen 127.0.0.1:0 --data $::scratch/$count.world \
        --seed 1 -- $side $sight $packedSide]
    regexp {on ((\S+)#token=(\S+))} [await $host "listening on *"] -> invitation base token
    set watchers [start $::otherCores $build/troupe join $invitation --bot $here/hosting_bot.tcl --count $::bots]
    foreach - [lrepeat $::bots {}] { await $watchers ready }
    set crowd [start $::otherCores $build/tests/bench/crowd ${base}socket $token $count $::seconds $side $sight $packed $packedSide]
    await $crowd begin
    set before [clocks $host]
    await $crowd end
    set share [coreShare $before [clocks $host]]
    regexp {VmHWM:\s*(\d+)} [procFile $host status] -> peak
    set reports [lmap - [lrepeat $::bots {}] {await $watchers "seen *"}]
    format "| %d | %d | %s | %s | %s | %s%% | %s s | %d | %.0f%% | %d | %d | %.1f%% | %.1f |" $count $packed \
        {*}[dict values [await $crowd "packets *"]] $share [expr {$peak / 1024}] [worstOf $reports seen min] \
        [worstOf $reports moving min] [worstOf $reports fastest max]
}

puts "\n| Walkers | In one crowd | Packets a second | kB/s each | At most | Packets with the nearest 32\
    | Oldest in sight | Lost | Host's share of a core\
    | Host's MB | Fewest that a bot saw | Of those, moving | Fastest, in m/s |\n|[string repeat --:| 13]"
foreach count $counts {
    set scratch [exec mktemp -d]
    array set env [list XDG_CACHE_HOME $scratch/cache XDG_DATA_HOME $scratch/data]
    set started {}
    set failed [catch {measure {*}[split $count /]} row]
    foreach pipe [lreverse $started] {
        catch {exec sh -c "kill [pid $pipe]"}
        catch {close $pipe}
    }
    file delete -force $scratch
    puts [expr {$failed ? "\n$count walkers were not held: $row" : $row}]
    if {$failed} break
}
