# Visitors who speak the protocol's JSON, with ' for ". Each is a channel to tests/support/talk.c.
source [file join [file dirname [info script]] hosting.tcl]

proc send {client fields} { puts $client "text {[string map {' \" ` \\\"} $fields]}" }
proc connect {host} { launch $::scratch/talk.err $::build/tests/support/talk [dict get $host base]socket }

# The text of that member of a message; empty if it has none.
proc field {message name} { lindex [regexp -inline "\"$name\":\"?((?:\\\\\"|\[^\"\])*?)(?:\"|,\"|\}$)" $message] 1 }
proc linkField {link name} { lindex [regexp -inline "\[#&\]$name=(\[\\w-\]+)" $link] 1 }

# `args` are more members of the greeting. The host's answer is then in `greeted($client)`.
proc enter {host name args} {
    set client [connect $host]
    set members [lmap {key value} [dict merge [list name $name token [dict get $host token]] $args] {
        string cat '$key': [expr {$value eq "true" ? $value : "'$value'"}]
    }]
    send $client "'type':'hello','version':1,'state':false,[join $members ,]"
    set ::greeted($client) [await $client]
    return $client
}

proc enterAsAdmin {host name args} { enter $host $name admin [linkField [latestAdminLink $host] admin] {*}$args }
proc latestAdminLink {host} { lindex [regexp -all -inline {\S+&admin=\w+} [readFile [dict get $host errors]]] end }
proc secretOf {client} { field $::greeted($client) secret }

# The name that they were let in under, or the reason that they were not.
proc greeting {client} { string cat [field $::greeted($client) name] [field $::greeted($client) reason] }

# The text of the next chat message that matches.
proc hear {client pattern} { field [await $client "*\"type\":\"chat\"*\"text\":\"$pattern"] text }
proc say {client text {pattern ""}} {
    send $client "'type':'say','text':'$text'"
    if {$pattern ne ""} { hear $client $pattern }
}

# "done", or the reason for which it failed.
proc request {client fields} {
    send $client "'id':'r[incr ::requests]',$fields"
    set answer [await $client "*\"id\":\"r$::requests\"*"]
    expr {[field $answer type] eq "done" ? "done" : [field $answer reason]}
}

# The world again, on the same data, after kill -9.
proc crashAndRestart {host} {
    halt [dict get $host pipe] KILL
    dict merge $host [startHost [dict get $host script] --data [dict get $host data]]
}

# `body` has a `host` of that script.
proc inWorld {name description script body result} {
    check $name $description [list try "set host \[[list hostWorld $name $script]\]\n$body" finally haltAll] $result glob
}

proc hostWorld {name script} {
    set place [dict create script [writeFile $name.tcl $script] data $::scratch/$name.world]
    dict merge $place [startHost [dict get $place script] --data [dict get $place data]]
}
