/* Tells public addresses from private and reserved ones, against server-side request forgery. */
#include "load/address.h"

#include "base/memory.h"

#include <netdb.h>
#include <netinet/in.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct {
    uint8_t start[16];
    unsigned bits;
} address_range;

static bool is_in(const uint8_t *address, const address_range *range)
{
    unsigned whole = range->bits / 8, rest = range->bits % 8;
    return memcmp(address, range->start, whole) == 0 &&
           (!rest || (address[whole] ^ range->start[whole]) >> (8 - rest) == 0);
}

static bool is_in_any(const uint8_t *address, const address_range *ranges, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_in(address, &ranges[i]))
            return true;
    return false;
}

static bool is_public_ipv4(const uint8_t *address)
{
    static const address_range special[] = {
        {{0}, 8},             /* this host */
        {{10}, 8},            /* private */
        {{100, 64}, 10},      /* behind a carrier's translator */
        {{127}, 8},           /* loopback */
        {{169, 254}, 16},     /* link-local */
        {{172, 16}, 12},      /* private */
        {{192, 0, 0}, 24},    /* protocol assignments */
        {{192, 0, 2}, 24},    /* documentation */
        {{192, 88, 99}, 24},  /* 6to4 relays */
        {{192, 168}, 16},     /* private */
        {{198, 18}, 15},      /* benchmarks */
        {{198, 51, 100}, 24}, /* documentation */
        {{203, 0, 113}, 24},  /* documentation */
        {{224}, 3},           /* multicast, reserved and broadcast */
    };
    return !is_in_any(address, special, TR_COUNT(special));
}

static bool is_public_ipv6(const uint8_t *address)
{
    static const address_range global = {{0x20}, 3};
    static const address_range ending_in_ipv4[] = {
        {{[10] = 0xff, 0xff}, 96},   /* mapped */
        {{0, 0x64, 0xff, 0x9b}, 96}, /* NAT64 */
    };
    static const address_range special[] = {
        {{0x20, 0x01}, 23},             /* protocol assignments, Teredo among them */
        {{0x20, 0x01, 0x0d, 0xb8}, 32}, /* documentation */
        {{0x20, 0x02}, 16},             /* 6to4 */
        {{0x3f, 0xff}, 20},             /* documentation */
    };
    if (is_in_any(address, ending_in_ipv4, TR_COUNT(ending_in_ipv4)))
        return is_public_ipv4(address + 12);
    return is_in(address, &global) && !is_in_any(address, special, TR_COUNT(special));
}

bool tr_is_public_address(const struct sockaddr *address, size_t size)
{
    uint8_t bytes[16] = {0};
    if (address->sa_family == AF_INET && size >= sizeof(struct sockaddr_in)) {
        memcpy(bytes, (const char *)address + offsetof(struct sockaddr_in, sin_addr), 4);
        return is_public_ipv4(bytes);
    }
    if (address->sa_family == AF_INET6 && size >= sizeof(struct sockaddr_in6)) {
        memcpy(bytes, (const char *)address + offsetof(struct sockaddr_in6, sin6_addr), 16);
        return is_public_ipv6(bytes);
    }
    return false;
}

bool tr_exception_covers(const char *exception, const char *server, const struct sockaddr *address, size_t size)
{
    if (strcasecmp(exception, server) == 0)
        return true;
    char host[INET6_ADDRSTRLEN], port[8], both[sizeof host + sizeof port + 3];
    if (getnameinfo(address, (socklen_t)size, host, sizeof host, port, sizeof port, NI_NUMERICHOST | NI_NUMERICSERV) !=
        0)
        return false;
    snprintf(both, sizeof both, address->sa_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host, port);
    return strcasecmp(exception, both) == 0;
}
