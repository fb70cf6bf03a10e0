/* Calls tinygltf and Draco, and describes their results in C structures that point into them. */
#include "import/gltf/library.h"

#include <memory>
#include <tiny_gltf.h>

/* A build for browsers may have no Draco. */
#if __has_include(<draco/compression/decode.h>)
#define TR_HAS_DRACO
#include <draco/compression/decode.h>
#endif

namespace
{

/* Owns the arrays of C structures. */
class Lists
{
  public:
    template <class List, class From, class Convert> void fill(List &list, const From &from, Convert convert)
    {
        auto items = std::make_shared<std::vector<decltype(convert(*from.begin()))>>();
        items->reserve(from.size());
        for (const auto &item : from)
            items->push_back(convert(item));
        list = {items->data(), items->size()};
        arrays.push_back(items);
    }

  private:
    std::vector<std::shared_ptr<void>> arrays;
};

struct Document : tr_gltf_document, Lists {
    tinygltf::Model model;
    std::string message;
};

tr_gltf_indices listed(const std::vector<int> &items)
{
    return {items.data(), items.size()};
}

tr_gltf_vector listed(const std::vector<double> &items)
{
    return {items.data(), items.size()};
}

template <class Object> const char *extensions_of(const Object &object)
{
    return object.extensions_json_string.c_str();
}

tr_gltf_view view_from(const tinygltf::BufferView &view)
{
    return {view.buffer, view.byteOffset, view.byteLength, extensions_of(view)};
}

tr_gltf_accessor accessor_from(const tinygltf::Accessor &from)
{
    int width = tinygltf::GetNumComponentsInType(from.type);
    tr_gltf_accessor accessor = {from.bufferView, from.componentType, width,
                                 from.byteOffset, from.count,         from.normalized};
    const auto &indices = from.sparse.indices;
    const auto &values = from.sparse.values;
    if (from.sparse.isSparse)
        accessor.sparse = {from.sparse.count,     indices.bufferView, indices.byteOffset,
                           indices.componentType, values.bufferView,  values.byteOffset};
    return accessor;
}

tr_gltf_attributes attributes_from(Lists &lists, const std::map<std::string, int> &from)
{
    tr_gltf_attributes attributes;
    lists.fill(attributes, from, [](auto &pair) { return tr_gltf_attribute{pair.first.c_str(), pair.second}; });
    return attributes;
}

tr_gltf_primitive primitive_from(Lists &lists, const tinygltf::Primitive &from)
{
    int indices = from.extras.IsInt() ? from.extras.GetNumberAsInt() : -1;
    tr_gltf_primitive primitive = {from.mode, indices, from.material, attributes_from(lists, from.attributes)};
    lists.fill(primitive.targets, from.targets, [&](auto &target) { return attributes_from(lists, target); });
    primitive.extensions = extensions_of(from);
    return primitive;
}

tr_gltf_mesh mesh_from(Lists &lists, const tinygltf::Mesh &from)
{
    tr_gltf_mesh mesh = {from.name.c_str(), {}, listed(from.weights)};
    lists.fill(mesh.primitives, from.primitives, [&](auto &primitive) { return primitive_from(lists, primitive); });
    return mesh;
}

tr_gltf_node node_from(const tinygltf::Node &node)
{
    return {node.name.c_str(),
            node.mesh,
            node.skin,
            node.camera,
            listed(node.children),
            listed(node.matrix),
            listed(node.translation),
            listed(node.rotation),
            listed(node.scale),
            listed(node.weights),
            extensions_of(node)};
}

tr_gltf_skin skin_from(const tinygltf::Skin &skin)
{
    return {listed(skin.joints), skin.inverseBindMatrices};
}

template <class Info> tr_gltf_texture_info info_from(const Info &info)
{
    return {info.index, info.texCoord, extensions_of(info)};
}

tr_gltf_material material_from(const tinygltf::Material &material)
{
    const auto &pbr = material.pbrMetallicRoughness;
    return {listed(pbr.baseColorFactor),
            listed(material.emissiveFactor),
            pbr.metallicFactor,
            pbr.roughnessFactor,
            material.normalTexture.scale,
            material.occlusionTexture.strength,
            material.alphaCutoff,
            material.alphaMode.c_str(),
            material.doubleSided,
            info_from(pbr.baseColorTexture),
            info_from(pbr.metallicRoughnessTexture),
            info_from(material.normalTexture),
            info_from(material.occlusionTexture),
            info_from(material.emissiveTexture),
            extensions_of(material)};
}

tr_gltf_texture texture_from(const tinygltf::Texture &texture)
{
    return {texture.source, texture.sampler, extensions_of(texture)};
}

tr_gltf_sampler sampler_from(const tinygltf::Sampler &sampler)
{
    return {sampler.magFilter, sampler.wrapS, sampler.wrapT};
}

tr_gltf_animation animation_from(Lists &lists, const tinygltf::Animation &from)
{
    tr_gltf_animation animation = {from.name.c_str()};
    lists.fill(animation.channels, from.channels, [](auto &channel) {
        return tr_gltf_channel{channel.sampler, channel.target_node, channel.target_path.c_str()};
    });
    lists.fill(animation.samplers, from.samplers, [](auto &sampler) {
        return tr_gltf_animation_sampler{sampler.input, sampler.output, sampler.interpolation.c_str()};
    });
    return animation;
}

void describe(Document &document)
{
    const tinygltf::Model &model = document.model;
    document.fill(document.views, model.bufferViews, view_from);
    document.fill(document.accessors, model.accessors, accessor_from);
    document.fill(document.meshes, model.meshes, [&](auto &mesh) { return mesh_from(document, mesh); });
    document.fill(document.nodes, model.nodes, node_from);
    document.fill(document.skins, model.skins, skin_from);
    document.fill(document.materials, model.materials, material_from);
    document.fill(document.textures, model.textures, texture_from);
    document.fill(document.samplers, model.samplers, sampler_from);
    document.fill(document.animations, model.animations, [&](auto &from) { return animation_from(document, from); });
    document.fill(document.scenes, model.scenes, [](auto &scene) { return listed(scene.nodes); });
    document.scene = model.defaultScene;
}

/* No exception may reach C. */
template <class Work> bool attempt(std::string &message, Work work)
{
#ifdef __cpp_exceptions
    try {
        return work();
    } catch (const std::bad_alloc &) {
        message = "it needs more memory than the importer may use";
    } catch (const std::exception &exception) {
        message = exception.what();
    }
    return false;
#else
    return work();
#endif
}

struct DracoMesh : tr_draco_mesh, Lists {
    std::vector<std::vector<char>> values;
    std::vector<uint32_t> corners;
    std::string message;
};

#ifdef TR_HAS_DRACO
/* Draco keeps each distinct value once, where glTF has one for each vertex. */
tr_draco_attribute draco_attribute_from(DracoMesh &mesh, const draco::PointAttribute &from, size_t count)
{
    size_t stride = from.byte_stride();
    std::vector<char> &values = mesh.values.emplace_back(count * stride);
    for (uint32_t i = 0; i < count; i++)
        if (from.mapped_index(draco::PointIndex(i)).value() < from.size())
            from.GetMappedValue(draco::PointIndex(i), &values[i * stride]);
    /* Both list the integers in the same order. */
    draco::DataType type = from.data_type();
    int component = type == draco::DT_FLOAT32                            ? TR_GLTF_FLOAT
                    : type >= draco::DT_INT8 && type <= draco::DT_UINT32 ? TR_GLTF_BYTE + (type - draco::DT_INT8)
                                                                         : 0;
    return {from.unique_id(), {values.data(), count, stride, component, from.num_components()}};
}

bool decode(DracoMesh &result, const char *bytes, size_t size)
{
    draco::DecoderBuffer buffer;
    buffer.Init(bytes, size);
    auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
    if (!decoded.ok()) {
        result.message = decoded.status().error_msg_string();
        return false;
    }
    const draco::PointCloud &cloud = *decoded.value();
    std::vector<const draco::PointAttribute *> attributes(cloud.num_attributes());
    for (int i = 0; i < cloud.num_attributes(); i++)
        attributes[i] = cloud.attribute(i);
    result.fill(result.attributes, attributes,
                [&](auto attribute) { return draco_attribute_from(result, *attribute, cloud.num_points()); });
    const auto *mesh = dynamic_cast<const draco::Mesh *>(&cloud);
    for (uint32_t i = 0; mesh && i < mesh->num_faces(); i++)
        for (draco::PointIndex corner : mesh->face(draco::FaceIndex(i)))
            result.corners.push_back(corner.value());
    result.indices = {reinterpret_cast<const char *>(result.corners.data()), result.corners.size(), sizeof(uint32_t),
                      TR_GLTF_UNSIGNED_INT, 1};
    return true;
}
#else
bool decode(DracoMesh &result, const char *bytes, size_t size)
{
    result.message = "Troupe decodes Draco only on a desktop or a server";
    return false;
}
#endif

} // namespace

tr_gltf_document *tr_gltf_parse(const char *json, size_t size)
{
    auto *document = new Document();
    bool parsed = attempt(document->message, [&] {
        tinygltf::TinyGLTF loader;
        loader.SetStoreOriginalJSONForExtrasAndExtensions(true);
        std::string warning;
        if (!loader.LoadASCIIFromString(&document->model, &document->message, &warning, json,
                                        static_cast<unsigned>(size), "", tinygltf::NO_REQUIRE))
            return false;
        describe(*document);
        return true;
    });
    document->error = parsed ? nullptr : document->message.c_str();
    return document;
}

void tr_gltf_document_free(tr_gltf_document *document)
{
    delete static_cast<Document *>(document);
}

size_t tr_gltf_decode_base64(const char *text, char *bytes)
{
    std::vector<unsigned char> decoded;
    std::string type, message;
    /* The library knows only a few media types, and the content decides anyway. */
    attempt(message, [&] {
        return tinygltf::DecodeDataURI(&decoded, type, std::string("data:application/octet-stream;base64,") + text, 0,
                                       false);
    });
    std::copy(decoded.begin(), decoded.end(), bytes);
    return decoded.size();
}

tr_draco_mesh *tr_draco_decode(const char *bytes, size_t size)
{
    auto *mesh = new DracoMesh();
    if (!attempt(mesh->message, [&] { return decode(*mesh, bytes, size); }))
        mesh->error = mesh->message.c_str();
    return mesh;
}

void tr_draco_mesh_free(tr_draco_mesh *mesh)
{
    delete static_cast<DracoMesh *>(mesh);
}
