# Serves the folder www on loopback, prints its port, and runs until its standard input closes.
# It logs `status path` to the file `requests`. A file's ETag is its checksum, and a *.dated file has Last-Modified
# instead. If the file NAME.do exists, it is a script that answers for NAME, with `client` and `path` set.

proc contents {path} {
    set channel [open $path rb]
    try { read $channel } finally { close $channel }
}

proc log {file line} {
    set channel [open $file a]
    puts $channel $line
    close $channel
}

proc sendHead {client status args} {
    puts -nonewline $client "HTTP/1.1 $status Status\r\nConnection: close\r\n"
    foreach {name value} $args { puts -nonewline $client "$name: $value\r\n" }
    puts -nonewline $client \r\n
    flush $client
}

proc reply {client status body args} {
    sendHead $client $status Content-Length [string length $body] {*}$args
    puts -nonewline $client $body
    close $client
}

# Far more than the tests' limits, but with an end in case the client never gives up.
proc flood {client text} {
    set block [string repeat $text [expr {65536 / [string length $text]}]]
    for {set i 0} {$i < 1000} {incr i} { puts -nonewline $client $block }
    close $client
}

# Answers nobody until that many are waiting.
proc gather {client count} {
    if {[llength [lappend ::gathered $client]] < $count} return
    foreach waiting $::gathered { reply $waiting 200 together }
    set ::gathered {}
}

proc serveFile {client path headers} {
    if {![file isfile www$path]} {
        log requests "404 $path"
        return [reply $client 404 "<html>Not here</html>"]
    }
    set body [contents www$path]
    lassign [list ETag if-none-match "\"[zlib crc32 $body]\""] validator condition value
    if {[file extension $path] eq ".dated"} {
        lassign {Last-Modified if-modified-since} validator condition
        set value [clock format [file mtime www$path] -gmt 1 -format {%a, %d %b %Y %T GMT}]
    }
    set status [expr {[dict exists $headers $condition] && [dict get $headers $condition] eq $value ? 304 : 200}]
    log requests "$status $path"
    reply $client $status [expr {$status == 200 ? $body : ""}] $validator $value
}

proc decodedPath {target} {
    set escaped [regsub -all {%([[:xdigit:]]{2})} [lindex [split $target ?] 0] {\\u00\1}]
    encoding convertfrom utf-8 [subst -nocommands -novariables $escaped]
}

proc answer {client} {
    fileevent $client readable {}
    set path [decodedPath [lindex [split [gets $client]] 1]]
    set headers {}
    while {[regexp {^([^:]+): (.*)\r$} [gets $client] -> name value]} { dict set headers [string tolower $name] $value }
    if {![file exists www$path.do]} { return [serveFile $client $path $headers] }
    log requests "do $path"
    eval [contents www$path.do]
}

proc accept {client address port} {
    fconfigure $client -translation binary
    fileevent $client readable "if {\[catch {answer $client}\]} { catch {close $client} }"
}

encoding system utf-8
puts [lindex [fconfigure [socket -server accept -myaddr 127.0.0.1 0] -sockname] 2]
flush stdout
fileevent stdin readable exit
vwait forever
