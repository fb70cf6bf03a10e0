# A WebSocket client that shows the frames themselves, and answers nothing unasked.

proc openWebSocket {port} {
    set channel [socket 127.0.0.1 $port]
    fconfigure $channel -translation binary -buffering none
    puts -nonewline $channel [join {
        "GET /socket HTTP/1.1" "Host: a.test" "Upgrade: websocket" "Connection: Upgrade" "Sec-WebSocket-Version: 13"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==" "" ""
    } \r\n]
    while {[string trim [gets $channel]] ne ""} {}
    return $channel
}

# Its mask is zero, which leaves the payload as it is.
proc sendFrame {channel opcode payload} {
    set size [string length $payload]
    set length [expr {$size < 126 ? [binary format c [expr {0x80 | $size}]] : [binary format cW 0xff $size]}]
    puts -nonewline $channel [binary format c [expr {0x80 | $opcode}]]$length[binary format I 0]$payload
}

# Reads up to the Close frame, and closes the channel. Gives the frame's status, or `none` if the connection ends first.
proc closeCode {channel} {
    try {
        while {[binary scan [read $channel 2] cucu first size] == 2} {
            if {$size == 126} { binary scan [read $channel 2] Su size } elseif {$size == 127} { binary scan [read $channel 8] W size }
            set payload [read $channel $size]
            if {($first & 0xf) == 8 && [binary scan $payload Su code]} { return $code }
        }
        return none
    } finally { close $channel }
}
