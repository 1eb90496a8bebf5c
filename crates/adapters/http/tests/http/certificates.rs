//! A server on loopback whose certificate is self-signed.

use std::{net::TcpListener, sync::Arc, thread};

use rustls::{
    ServerConfig, ServerConnection,
    crypto::aws_lc_rs,
    pki_types::{CertificateDer, PrivatePkcs8KeyDer, pem::PemObject},
    sign::{CertifiedKey, SingleCertAndKey},
};
use whyso_core::{ErrorCode, Silent};
use whyso_http::{DATA_SETS, HttpRecommender, ModelForm, fetch, fetch_model, test_connection};

use crate::chat::*;

/// Its key is not the certificate's, which no client gets far enough to see.
fn self_signed() -> String {
    let certificate = CertificateDer::from_pem_slice(include_bytes!("../fixtures/self-signed.pem")).unwrap();
    let ed25519 = b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20";
    let key = aws_lc_rs::sign::any_eddsa_type(&PrivatePkcs8KeyDer::from([&ed25519[..], &[7; 32]].concat())).unwrap();
    let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_cert_resolver(Arc::new(SingleCertAndKey::from(CertifiedKey::new(vec![certificate], key))));
    let (listener, config) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(config));
    let url = format!("https://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            assert!(ServerConnection::new(config.clone()).unwrap().complete_io(&mut stream).is_err());
        }
    });
    url
}

#[test]
fn a_failed_certificate_is_named_wherever_it_is_met() {
    let (url, folder) = (self_signed(), tempfile::tempdir().unwrap());
    for error in [
        ask(&client(&settings(&url), &Arc::default()), "hi").err(),
        test_connection(&settings(&url)).err(),
        HttpRecommender::connect(&url, vec!["1".into()]).err(),
        fetch_model("some/model", ModelForm::Onnx, Some(&url), folder.path(), &Silent).err(),
        fetch(&DATA_SETS[0], Some(&url), folder.path(), &Silent).err(),
    ] {
        let error = error.unwrap();
        assert!(error.message.contains("certificate that failed its check: no authority"), "{error}");
        assert!(error.code == ErrorCode::Network && error.hint.contains("SSL_CERT_FILE"), "{error}");
    }
}
