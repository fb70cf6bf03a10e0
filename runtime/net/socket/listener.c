/* Opens a listening socket, and finds the address by which others can reach it. */
#include "net/socket/listener.h"

#include "base/text.h"

#include <arpa/inet.h>
#include <errno.h>
#include <net/if.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool is_port(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits && digits <= 5 && !text[digits] && strtol(text, NULL, 10) <= UINT16_MAX;
}

/* Without brackets. NULL unless it is ADDR:PORT. */
static char *host_of(const char *where)
{
    const char *colon = strrchr(where, ':');
    if (!colon || colon == where || !is_port(colon + 1))
        return NULL;
    size_t length = (size_t)(colon - where);
    if (where[0] == '[' && colon[-1] == ']')
        return tr_copy(where + 1, length - 2);
    return memchr(where, ':', length) ? NULL : tr_copy(where, length);
}

static const char *explain_fault(int fault)
{
    switch (fault) {
    case EADDRINUSE:
        return "that port is in use; choose another, or 0 for any that is free";
    case EADDRNOTAVAIL:
        return "this machine has no such address; 0.0.0.0 means all that it has";
    case EACCES:
        return "permission denied; ports below 1024 need privileges";
    default:
        return strerror(fault);
    }
}

/* The world of a host that was killed a moment ago may not have ended yet. */
static bool bind_when_free(int listener, const struct addrinfo *address)
{
    enum { TRIES = 100, PAUSE_MICROSECONDS = 20000 };
    for (int tries = 1; bind(listener, address->ai_addr, address->ai_addrlen) != 0; tries++) {
        if (errno != EADDRINUSE || tries == TRIES)
            return false;
        usleep(PAUSE_MICROSECONDS);
    }
    return true;
}

static int listen_at(const struct addrinfo *address, tr_error *err)
{
    int listener = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener >= 0) {
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
        if (address->ai_family == AF_INET6)
            setsockopt(listener, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int));
        if (bind_when_free(listener, address) && listen(listener, SOMAXCONN) == 0)
            return listener;
    }
    tr_error_set(err, TR_FILE, "%s", explain_fault(errno));
    if (listener >= 0)
        close(listener);
    return -1;
}

/* Of a name's addresses, more visitors can reach the IPv4 one. */
static const struct addrinfo *preferred(const struct addrinfo *found)
{
    for (const struct addrinfo *address = found; address; address = address->ai_next)
        if (address->ai_family == AF_INET)
            return address;
    return found;
}

int tr_listen(const char *where, tr_error *err)
{
    char *host = host_of(where);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found = NULL;
    int listener = -1;
    if (!host) {
        tr_error_set(err, TR_VALUE, "expected ADDR:PORT, such as 127.0.0.1:7480, 0.0.0.0:7480 or [::]:7480");
    } else if (getaddrinfo(host, strrchr(where, ':') + 1, &hints, &found) != 0) {
        tr_error_set(err, TR_VALUE, "that is neither an address nor a name that can be found");
    } else {
        listener = listen_at(preferred(found), err);
        freeaddrinfo(found);
    }
    free(host);
    if (listener < 0)
        tr_error_prepend(err, "cannot listen on \"%s\": ", where);
    return listener;
}

void tr_address_text(const struct sockaddr *address, char text[INET6_ADDRSTRLEN])
{
    const struct sockaddr_in *four = (const void *)address;
    const struct sockaddr_in6 *six = (const void *)address;
    if (address->sa_family == AF_INET)
        inet_ntop(AF_INET, &four->sin_addr, text, INET6_ADDRSTRLEN);
    else if (IN6_IS_ADDR_V4MAPPED(&six->sin6_addr))
        inet_ntop(AF_INET, six->sin6_addr.s6_addr + 12, text, INET6_ADDRSTRLEN);
    else
        inet_ntop(AF_INET6, &six->sin6_addr, text, INET6_ADDRSTRLEN);
}

/* Empty if there is no default route. The kernel lists the one that it prefers first. */
static void find_default_interface(char name[IF_NAMESIZE])
{
    FILE *routes = fopen("/proc/net/route", "re");
    char line[256], mask[9];
    bool found = false;
    while (routes && !found && fgets(line, sizeof line, routes))
        found = sscanf(line, "%15s %*s %*s %*s %*s %*s %*s %8s", name, mask) == 2 && strcmp(mask, "00000000") == 0;
    if (!found)
        name[0] = '\0';
    if (routes)
        fclose(routes);
}

/* Tunnels, and the bridges of containers and virtual machines, lead to nobody in the room. */
static bool is_virtual(const struct ifaddrs *interface)
{
    static const char *const prefixes[] = {"docker", "br-", "veth",   "virbr", "vmnet", "vboxnet",
                                           "lxc",    "lxd", "podman", "cni",   "tap",   "zt"};
    for (size_t i = 0; i < TR_COUNT(prefixes); i++)
        if (tr_starts_with(interface->ifa_name, prefixes[i]))
            return true;
    return interface->ifa_flags & IFF_POINTOPOINT;
}

/* Higher is likelier to be reached; 0 is out of the question. */
static int reach_of(const struct ifaddrs *interface, const char *default_interface)
{
    if (!interface->ifa_addr || interface->ifa_addr->sa_family != AF_INET ||
        (interface->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) != IFF_RUNNING)
        return 0;
    char text[INET6_ADDRSTRLEN];
    tr_address_text(interface->ifa_addr, text);
    bool is_assigned = !tr_starts_with(text, "169.254."),
         is_default = strcmp(interface->ifa_name, default_interface) == 0;
    return 1 + 4 * !is_virtual(interface) + 2 * is_assigned + is_default;
}

void tr_choose_outward_address(const struct ifaddrs *interfaces, const char *default_interface,
                               char text[INET6_ADDRSTRLEN])
{
    snprintf(text, INET6_ADDRSTRLEN, "127.0.0.1");
    int best = 0;
    for (const struct ifaddrs *interface = interfaces; interface; interface = interface->ifa_next) {
        int reach = reach_of(interface, default_interface);
        if (reach > best) {
            best = reach;
            tr_address_text(interface->ifa_addr, text);
        }
    }
}

static void find_outward_address(char text[INET6_ADDRSTRLEN])
{
    char default_interface[IF_NAMESIZE];
    find_default_interface(default_interface);
    struct ifaddrs *interfaces;
    bool is_known = getifaddrs(&interfaces) == 0;
    tr_choose_outward_address(is_known ? interfaces : NULL, default_interface, text);
    if (is_known)
        freeifaddrs(interfaces);
}

char *tr_listener_authority(int listener, const char *where)
{
    union {
        struct sockaddr any;
        struct sockaddr_in four;
        struct sockaddr_in6 six;
    } bound = {.six = {0}};
    getsockname(listener, &bound.any, &(socklen_t){sizeof bound});
    unsigned port = ntohs(bound.any.sa_family == AF_INET ? bound.four.sin_port : bound.six.sin6_port);
    char text[INET6_ADDRSTRLEN];
    tr_address_text(&bound.any, text);
    if (strcmp(text, "0.0.0.0") != 0 && strcmp(text, "::") != 0) /* as it was given, since a certificate names it so */
        return tr_format("%.*s:%u", (int)(strrchr(where, ':') - where), where, port);
    find_outward_address(text);
    return tr_format("%s:%u", text, port);
}
