/* Gives objects their geometry, rigs, pictures and recordings, as the assets come. */
#pragma once

#include "net/replica/state.h"

/* Each takes a field that names an asset, or that must wait for one. */
void tr_asset_binding_read(tr_replica *replica, tr_replica_object *object, tr_extra extra, const tr_wire_field *field);
void tr_asset_binding_read_picture(tr_replica *replica, tr_replica_object *object, const tr_property *property,
                                   const tr_wire_field *field);
void tr_asset_binding_read_morph(tr_replica *replica, tr_replica_object *object, tr_numbers weights);

/* Binds those of its assets that have come, and lists it for tr_bind_awaited_assets if any has not. */
void tr_bind_assets(tr_replica *replica, tr_replica_object *object);
void tr_bind_awaited_assets(tr_replica *replica);

void tr_asset_binding_release(tr_replica *replica, tr_replica_object *object);
