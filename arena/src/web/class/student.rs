//! The routes for a student's link. The teacher's may read from them too.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::multipart::MultipartError;
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Path, RawQuery, Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Router};

use super::guard::Student;
use super::reply::{Class, HTML, JSON, in_time, json, on_disk, read_body, typed};
use crate::actions::serve::{
    Answer, ClassServer, MAX_DRAFT_BYTES, MAX_UPLOAD_BYTES, Refusal, RefusalKind, Transfer,
};
use crate::classroom::login::Login;
use crate::classroom::server::{Holder, Kind};
use crate::web::server::Protection;

/// A form has a few lines around its file.
const MAX_FORM_BYTES: usize = MAX_UPLOAD_BYTES + (16 << 10);

type Anyone = Extension<Holder>;

pub(super) fn routes() -> Router<Arc<ClassServer>> {
    let upload = |kind| {
        post(async move |State(class): Class, Student(login): Student, request: Request| {
            upload(class, login, kind, request).await
        })
    };
    let version = |has_games| {
        get(async move |State(class): Class, Extension(holder): Anyone, Path(id): Path<String>| {
            on_disk(move || class.version_view(&holder, &id, has_games).map(json)).await
        })
    };
    Router::new()
        .route(
            "/class",
            get(async |State(class): Class, Extension(holder): Anyone| json(class.class_view(&holder))),
        )
        .route("/me", get(me))
        .route("/board", get(board))
        .route("/draft", get(draft).put(save_draft))
        .route("/submissions", upload(Kind::Submission))
        .route("/submissions/{id}", version(false))
        .route("/tries", upload(Kind::Try))
        .route("/versions/{id}", version(true))
        .route("/versions/{id}/file", get(file))
        .route("/versions/{id}/again", post(again))
        .layer(DefaultBodyLimit::max(MAX_FORM_BYTES))
}

async fn me(State(class): Class, Student(login): Student, RawQuery(query): RawQuery) -> Answer<Response> {
    class.student_view(&login, query.is_some_and(|query| query == "all")).map(json)
}

async fn board(
    State(class): Class,
    Extension(holder): Anyone,
    RawQuery(query): RawQuery,
) -> Answer<Response> {
    let has_real_names = holder == Holder::Teacher && query.is_none_or(|query| query != "public");
    Ok(typed(HTML, class.board(has_real_names)?.to_string()))
}

async fn draft(State(class): Class, Student(login): Student) -> Answer<Response> {
    Ok(typed(JSON, on_disk(move || class.draft(&login)).await?))
}

async fn save_draft(State(class): Class, Student(login): Student, request: Request) -> Answer<StatusCode> {
    let transfer = class.begin_transfer(&login)?;
    let draft = read_body(request.into_body(), MAX_DRAFT_BYTES).await?;
    class.count_answer(&login, draft.len() as u64)?;
    on_disk(move || class.save_draft(&login, &draft).map(|()| drop(transfer))).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn file(State(class): Class, Extension(holder): Anyone, Path(id): Path<String>) -> Answer<Response> {
    /// The bytes stay in memory until the client has read them, so they count as a transfer until then.
    struct Download {
        bytes: Vec<u8>,
        _transfer: Option<Transfer>,
    }
    impl AsRef<[u8]> for Download {
        fn as_ref(&self) -> &[u8] {
            &self.bytes
        }
    }
    let transfer =
        if let Holder::Student(login) = &holder { Some(class.begin_transfer(login)?) } else { None };
    let bytes = on_disk(move || class.uploaded_file(&holder, &id)).await?;
    Ok(typed("application/octet-stream", Bytes::from_owner(Download { bytes, _transfer: transfer })))
}

async fn again(State(class): Class, Student(login): Student, Path(id): Path<String>) -> Answer<Response> {
    Ok((StatusCode::ACCEPTED, json(on_disk(move || class.hand_in_again(&login, &id)).await?)).into_response())
}

async fn upload(class: Arc<ClassServer>, login: Login, kind: Kind, request: Request) -> Answer<Response> {
    let length =
        request.headers().get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
    if length.is_some_and(|length: u64| length > MAX_FORM_BYTES as u64) {
        return Err(too_large());
    }
    let _transfer = class.begin_transfer(&login)?;
    class.admit(&login, kind)?;
    request.extensions().get().into_iter().for_each(Protection::mark);
    let (name, bytes) = in_time(read_file(request)).await?;
    let arrival = class.note_arrival(&login, kind)?;
    let receipt = on_disk(move || class.receive(arrival, &name, &bytes)).await?;
    Ok((StatusCode::ACCEPTED, json(receipt)).into_response())
}

fn too_large() -> Refusal {
    RefusalKind::TooLarge.because(format!(
        "The file is over the limit of {} MiB. Send only your source.",
        MAX_UPLOAD_BYTES >> 20
    ))
}

/// The name and the bytes of a form's one file.
async fn read_file(request: Request) -> Answer<(String, Bytes)> {
    let bad = |problem: &str| {
        RefusalKind::BadRequest.because(format!("{problem} With curl, send it as in -F file=@mine.py."))
    };
    let unreadable = |error: MultipartError| match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => too_large(),
        _ => bad("The upload was cut off, or is no proper form."),
    };
    let mut form = Multipart::from_request(request, &())
        .await
        .map_err(|_| bad("The upload must be a form with a file."))?;
    let mut file = None;
    while let Some(field) = form.next_field().await.map_err(unreadable)? {
        let Some(name) = field.file_name().filter(|_| field.name() == Some("file")).map(str::to_owned) else {
            continue;
        };
        if file.replace((name, field.bytes().await.map_err(unreadable)?)).is_some() {
            return Err(
                RefusalKind::BadRequest.because("The upload has several files. Put them into one zip.")
            );
        }
    }
    match file {
        Some((_, bytes)) if bytes.len() > MAX_UPLOAD_BYTES => Err(too_large()),
        file => file.ok_or_else(|| bad("The upload has no file in a field called file.")),
    }
}
