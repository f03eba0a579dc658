#include "core/catalog/model_json.h"
#include "core/io/runs/model_config.h"
#include "core/scenarios/scenarios.h"
#include "tests/support/fabrics.h"
#include "tests/support/runner.h"

#include <QTemporaryDir>
#include <QTest>

#include <nlohmann/json.hpp>

#include <fstream>
#include <tuple>

namespace railyard::test::model_config_test {

/// Two layers of eight heads, and these keys.
std::string smallText(const std::string& keys) {
    const std::string shape = R"("num_hidden_layers": 2, "hidden_size": 512, "num_attention_heads": 8, )"
                              R"("intermediate_size": 1024, "vocab_size": 1000, "tie_word_embeddings": false, )";
    return "{" + shape + keys + "}";
}

LanguageModel small(const std::string& keys) {
    return readModelConfig(smallText(keys));
}

class ModelConfigTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theCatalogueHasThePublishedSizes() {
        // Billions of parameters, and bytes of KV cache a token, from the models' papers.
        for (const auto& [id, billions, kvBytes] : {std::tuple("llama-3.1-8b", 8.03, 131072),
                                                    {"llama-3.1-405b", 405.85, 516096},
                                                    {"mixtral-8x7b", 46.7, 131072},
                                                    {"deepseek-v3", 671.0, 70272},
                                                    {"gpt3-175b", 174.6, 4718592}}) {
            VERIFY_NEAR(loadModel(id).parameters() / 1e9, billions, 1e-3);
            QCOMPARE(loadModel(id).kvValuesPerToken() * 2, 1.0 * kvBytes);
        }
        VERIFY_NEAR(loadModel("deepseek-v3").activeParameters() / 1e9, 37.0, 0.04);
    }

    void aConfigurationIsReadUnderAnyOfItsSpellings() {
        const QTemporaryDir folder;
        const auto read = [&](const std::string& text) {
            std::ofstream(folder.filePath("config.json").toStdString(), std::ios::binary) << text;
            return loadModel(folder.path().toStdString());
        };
        // GPT-2 has 124 million parameters, of which 0.9 million are positions, biases and norms.
        const std::string gpt2 =
            R"({"model_type": "gpt2", "n_layer": 12, "n_embd": 768, "n_head": 12, "n_inner": null, )"
            R"("vocab_size": 50257})";
        VERIFY_NEAR(read(gpt2).parameters(), 124.44e6 - 0.9e6, 1e-3);
        QCOMPARE(read("\xEF\xBB\xBF{\r\n\"text_config\": " + gpt2 + "}").layers, 12);
        VERIFY_REFUSED(read(R"({"name": "some-package"})"),
                       "config.json: this is not the configuration of a transformer: it lacks 'num_hidden_layers'");
        VERIFY_REFUSED(read(R"({"n_layer": -3})"), "n_layer");
        VERIFY_REFUSED(loadModel("llama-3.1-7b"), "llama-3.1-70b");
    }

    void interleavedExpertsGiveLlamaFoursPublishedSize() {
        // Maverick, which Meta gives as 400 billion parameters.
        const LanguageModel model = modelFromJson(Json::parse(
            R"({"num_hidden_layers": 48, "hidden_size": 5120, )"
            R"("num_attention_heads": 40, "num_key_value_heads": 8, "vocab_size": 202048, "intermediate_size": 8192, )"
            R"("intermediate_size_mlp": 16384, "num_local_experts": 128, "num_experts_per_tok": 1, )"
            R"("interleave_moe_layer_step": 2} )"));
        VERIFY_NEAR(model.parameters(), 400e9, 0.005);
    }

    void hybridsHaveTheirPublishedSizes() {
        // Nemotron 3 Nano has 31.6 billion parameters, and a KV cache in 6 of its 52 blocks.
        const LanguageModel nano = readModelConfig(
            fmt::format(R"({{"model_type": "nemotron_h", "hybrid_override_pattern": "{}", "num_hidden_layers": 52, )"
                        R"("hidden_size": 2688, "num_attention_heads": 32, "num_key_value_heads": 2, "head_dim": 128, )"
                        R"("mamba_num_heads": 64, "mamba_head_dim": 64, "n_groups": 8, "ssm_state_size": 128, )"
                        R"("vocab_size": 131072, )"
                        R"("n_routed_experts": 128, "num_experts_per_tok": 6, "moe_intermediate_size": 1856, )"
                        R"("n_shared_experts": 1, )"
                        R"("moe_shared_expert_intermediate_size": 3712, "tie_word_embeddings": false, )"
                        R"("time_step_limit": [0.0, Infinity], "about": "NaN"}})",
                        std::string(23, 'M') + std::string(23, 'E') + std::string(6, '*')));
        VERIFY_NEAR(nano.parameters(), 31.6e9, 0.005);
        QCOMPARE(nano.kvValuesPerToken(), 6.0 * 2 * 2 * 128);
        QCOMPARE(nano.notes.size(), 1U);
        // Qwen3-Next is named for its 80 billion, and has full attention in every fourth layer.
        const LanguageModel next = readModelConfig(
            R"({"model_type": "qwen3_next", "num_hidden_layers": 48, )"
            R"("hidden_size": 2048, "num_attention_heads": 16, "num_key_value_heads": 2, "head_dim": 256, )"
            R"("full_attention_interval": 4, "linear_num_key_heads": 16, "linear_key_head_dim": 128, )"
            R"("linear_num_value_heads": 32, "linear_value_head_dim": 128, "num_experts": 512, )"
            R"("num_experts_per_tok": 10, )"
            R"("moe_intermediate_size": 512, "shared_expert_intermediate_size": 512, "vocab_size": 151936} )");
        VERIFY_NEAR(next.parameters(), 80e9, 0.01);
        QCOMPARE(next.kvValuesPerToken(), 12.0 * 2 * 2 * 256);
    }

    void nestedExpertsGiveDbrxsPublishedSize() {
        const LanguageModel model =
            readModelConfig(R"({"d_model": 6144, "n_heads": 48, "n_layers": 40, )"
                            R"("vocab_size": 100352, "attn_config": {"kv_n_heads": 8}, )"
                            R"("ffn_config": {"ffn_hidden_size": 10752, "moe_num_experts": 16, "moe_top_k": 4}} )");
        VERIFY_NEAR(model.parameters(), 132e9, 0.005);
        VERIFY_NEAR(model.activeParameters() + 2 * model.embeddingParameters(), 36e9, 0.02);
    }

    void prunedLayersCountAsTheyAre() {
        const LanguageModel model = small(R"("block_configs": [ )"
                                          R"({"attention": {"n_heads_in_group": 4}, "ffn": {"ffn_mult": 1.5}}, )"
                                          R"({"attention": {"no_op": true}, "ffn": {"replace_with_linear": true}}] )");
        // Queries, outputs, and a quarter each for keys and values; three matrices of the gated block; and one more.
        QCOMPARE(model.sharedParameters(), (2.5 + 3 + 1) * 512 * 512);
        QCOMPARE(model.kvValuesPerToken(), 2.0 * 2 * 64);
    }

    void aWindowBoundsTheCacheOfItsLayers() {
        LanguageModel model = small(R"("sliding_window": 100, "layer_types": ["sliding_attention", "full_attention"])");
        const double flopsOfALayer = model.attentionFlops() / 2;
        model.fitWindowTo(1000);
        VERIFY_NEAR(1000 * model.kvValuesPerToken(), (1000 + 100) * 2.0 * 512, 1e-9);
        double pairs = 0;
        for (int token = 1; token <= 1000; ++token) {
            pairs += token + std::min(token, 100);
        }
        VERIFY_NEAR(model.attentionFlops() * 1000 * 1000 / 2, flopsOfALayer * pairs, 0.002);
        QCOMPARE(small(R"("sliding_window": 100, "use_sliding_window": false)").windowed.layers, 0);
    }

    void whatCannotBeSizedIsRefusedOrNoted() {
        VERIFY_REFUSED(small(R"("attn_layer_period": 8, "mamba_d_state": 16)"), "hybrid");
        VERIFY_REFUSED(small(R"("layer_types": ["conv", "full_attention"])"), "'conv'");
        VERIFY_REFUSED(small(R"("layer_types": ["full_attention"])"), "tells of 1 layers");
        VERIFY_REFUSED(small(R"("how_many_experts": 8)"), "how_many_experts");
        VERIFY_REFUSED(small(R"("num_experts": 8)"), "num_experts_per_tok");
        VERIFY_CONTAINS(small(R"("memory_layers": [1])").notes.at(0).c_str(), "memory_layers");
        QVERIFY(small(R"("max_position_embeddings": 10485760)").notes.empty());
        for (const LanguageModel& model : builtInModels()) {
            QVERIFY2(model.notes.empty(), model.id.c_str());
        }
    }

    void storedPrecisionIsTheDefaultInServing() {
        const auto formOf = [](const std::string& settings) { return quantisationOf(Json::parse(settings)); };
        QCOMPARE(formOf(R"({"quant_method": "fbgemm_fp8"})"), "fp8");
        QCOMPARE(formOf(R"({"quant_method": "awq", "bits": 4})"), "int4");
        QCOMPARE(formOf(R"({"config_groups": {"a": {"weights": {"num_bits": 8, "type": "float"}}}})"), "fp8");
        const QTemporaryDir folder;
        std::ofstream(folder.filePath("config.json").toStdString())
            << smallText(R"("quantization_config": {"quant_method": "fp8"})");
        const Fabric fabric = compileFabric(railDesign(1));
        const auto run = [&](OptionTexts options) {
            options.insert({{"model", folder.path().toStdString()},
                            {"input-tokens", "500"},
                            {"output-tokens", "2"},
                            {"count", "1"},
                            {"rate", "1"},
                            {"prefill-replicas", "1"}});
            return runScenario({fabric, {"", "inference", options}});
        };
        const auto kvBytes = [](const Report& report) {
            return std::get<double>(std::ranges::find(report.values, "/kv_transfer_bytes", [](const auto& own) {
                                        return own.first;
                                    })->second);
        };
        QCOMPARE(kvBytes(run({})), 500.0 * 2 * 2 * 512);
        QCOMPARE(kvBytes(run({{"precision", "bf16"}})), 500.0 * 2 * 2 * 512 * 2);
        VERIFY_CONTAINS(run({}).inputNotes.at(0).c_str(), "FP8");
    }
};

RAILYARD_TEST(ModelConfigTest)

} // namespace railyard::test::model_config_test

#include "model_config_test.moc"
